// The API's page, drawn from its OpenAPI document, with a form to try each route.

import { field, fill, h } from "./dom.js";

const api = await (await fetch("openapi.json")).json();
const token = h("input", { autocomplete: "off", spellcheck: "false" });

const resolve = (schema) => (schema?.$ref ? api.components.schemas[schema.$ref.split("/").pop()] : schema);
const jsonSchema = (part) => resolve(part?.content?.["application/json"]?.schema);
const prose = (text = "") => text.split("`").map((part, index) => (index % 2 ? h("code", part) : part));

const shortName = (schema) => schema.$ref.split("/").pop();
const choices = (schema) => schema.anyOf ?? schema.oneOf;

function typeName(schema) {
  if (schema.$ref) return shortName(schema);
  if (choices(schema)) return choices(schema).map(typeName).join(" or ");
  if (schema.enum || schema.const) return (schema.enum ?? [schema.const]).map((value) => JSON.stringify(value)).join(" or ");
  return schema.type === "array" ? `list of ${typeName(schema.items)}` : (schema.type ?? "object");
}

function fields(title, schema) {
  const row = ([name, property]) =>
    h(
      "div",
      h("dt", h("code", name), " ", h("small", typeName(property), schema.required?.includes(name) && ", required")),
      property.description && h("dd", prose(property.description)),
    );
  if (schema?.properties) return [h("h3", title), h("dl.schema", Object.entries(schema.properties).map(row))];
  return schema && (choices(schema) || schema.items) && h("h3", `${title}: ${typeName(schema)}`);
}

const type = ([name, schema]) => h("details.route", h("summary", name), h("p", prose(schema.description)), fields("Fields", schema));

function trial(path, method, { parameters = [] }, schema) {
  const example = (name) => [name, schema.properties[name].examples?.[0] ?? (schema.properties[name].type === "integer" ? 0 : "")];
  const body = schema && h("textarea", { spellcheck: "false" }, JSON.stringify(Object.fromEntries((schema.required ?? []).map(example))));
  const inputs = parameters.map((parameter) => [parameter, h("input", { required: parameter.required })]);
  const answer = h("pre", { role: "status" });

  async function onsubmit(event) {
    event.preventDefault();
    let url = path.slice(1);
    const query = new URLSearchParams();
    for (const [{ name, in: place }, { value }] of inputs) {
      if (place === "path") url = url.replace(`{${name}}`, encodeURIComponent(value));
      else if (value) query.set(name, value);
    }
    const headers = token.value.trim() ? { Authorization: `Bearer ${token.value.trim()}` } : {};
    try {
      const response = await fetch(`${url}?${query}`, { method, headers, body: body?.value });
      fill(answer, `${response.status} ${await response.text()}`);
    } catch (error) {
      fill(answer, error.message);
    }
  }
  return h("form", { onsubmit }, h("div.fields", inputs.map(([{ name }, input]) => field(name, input))), body && field("Body", body), h("button", "Send"), answer);
}

function route(path, method, operation) {
  const [status, answer] = Object.entries(operation.responses)[0];
  const body = jsonSchema(operation.requestBody);
  return h(
    "details.route",
    h("summary", h("b", method), " ", h("code", path), " ", h("span.soft", operation.summary.toLowerCase())),
    h("p", prose(operation.description)),
    fields("Body", body),
    fields(`Answer (${status})`, jsonSchema(answer)),
    !path.endsWith("/events") && trial(path, method, operation, body),
  );
}

const routes = Object.entries(api.paths).flatMap(([path, methods]) =>
  Object.entries(methods).map(([method, operation]) => ({ tag: operation.tags[0], element: route(path, method.toUpperCase(), operation) })),
);
const section = (tag) => [h("h2", tag), routes.filter((each) => each.tag === tag).map((each) => each.element)];
fill(
  document.querySelector("main"),
  h(
    "div.sheet",
    h("h1", "The dicewise API"),
    h("p.lede", prose(`${api.info.description} Create a game, then send a seat's token as \`Authorization: Bearer TOKEN\`. A refusal gives its reason in \`detail\`.`)),
    field("A token, to try the routes here", token),
    [...new Set(routes.map((each) => each.tag))].map(section),
    h("h2", "Types"),
    Object.entries(api.components.schemas).map(type),
  ),
);
