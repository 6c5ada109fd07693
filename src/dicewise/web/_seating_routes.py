"""Routes for getting to a table: new games, invitations, stand-ins and rematches."""

from dataclasses import replace

from fastapi import APIRouter, Request

from dicewise import games, michigan, pig
from dicewise._support.errors import InputError
from dicewise.web._access import OfferedDevice, OfferedToken, Seated, TheDevices, TheLobby
from dicewise.web._answers import Created, InvitedTable, Joined, MadeInvitation
from dicewise.web._guide import script
from dicewise.web._requests import GuidedGame, Invitation, Join, NewGame, StandIn
from dicewise.web._seats import (
    HUMAN,
    Seat,
    Setup,
    agent_title,
    digest,
    distinct,
    new_secret,
    unnamed,
)
from dicewise.web._store import Json

router = APIRouter(tags=["Seats"])


@router.post("/games", status_code=201)
async def create_a_game(
    asked: NewGame, request: Request, lobby: TheLobby, devices: TheDevices, token: OfferedToken
) -> Created:
    """The caller gets a token for every human seat.

    With `invite`, the caller gets only the host's, and may bring a token to use for it.
    """
    people = [number for number, kind in enumerate(asked.seats) if kind == HUMAN]
    setup = _setup(asked, len(people))
    for kind in set(asked.seats) - {HUMAN}:
        lobby.menu.spec(setup, kind)
    request.app.state.new_games.spend(request.scope)
    for kind in set(asked.seats) - {HUMAN}:
        await lobby.check_agent(setup, len(asked.seats), kind)

    tokens = {number: new_secret() for number in people}
    invitations = {number: tokens.pop(number) for number in people[1:]} if asked.invite else {}
    holders = {number: digest(token) for number, token in tokens.items()}
    if asked.invite and token:
        tokens[people[0]], holders[people[0]] = token, (await devices.find(token)).holder
    seats: list[Seat] = []
    for number, kind in enumerate(asked.seats):
        given = asked.name if number == people[0] else None
        name = given or (unnamed(number) if kind == HUMAN else agent_title(kind))
        seat = Seat(
            name=distinct(name, (seat.name for seat in seats)),
            person=kind == HUMAN,
            agent=None if kind == HUMAN else kind,
            holder=holders.get(number),
            invitation=digest(invitations[number]) if number in invitations else None,
        )
        seats.append(seat)
    table = await lobby.open(setup, seats)
    return Created(id=table.id, tokens=tokens, invitations=invitations)


@router.post("/guided-games", status_code=201)
async def start_a_guided_game(
    asked: GuidedGame, request: Request, lobby: TheLobby, devices: TheDevices, token: OfferedToken
) -> Created:
    """A game whose first moves teach its rules. Its seat answers to the token sent, if any."""
    usual = _setup(NewGame(**asked.model_dump(), seats=[HUMAN, HUMAN]), people=1)
    setup, token = replace(usual, guided=True), token or new_secret()
    request.app.state.new_games.spend(request.scope)
    holder = (await devices.find(token)).holder
    seats = [Seat(name=asked.name or unnamed(0), person=True, holder=holder)]
    for agent in script(setup).tutors:
        name = distinct("Tutor", (seat.name for seat in seats))
        seats.append(Seat(name=name, person=False, agent=agent))
    return Created(id=(await lobby.open(setup, seats)).id, tokens={0: token}, invitations={})


@router.post("/agents")
async def list_the_agents_for_a_table(asked: NewGame, lobby: TheLobby) -> list[str]:
    """The agents that can play at the table which `POST /games` would open with this body."""
    return await lobby.agents_on_offer(_setup(asked, asked.seats.count(HUMAN)), len(asked.seats))


@router.get("/games/{id}/agents")
async def list_the_agents_for_your_table(caller: Seated, lobby: TheLobby) -> list[str]:
    """The agents to which a seat at this table can be handed."""
    return await lobby.agents_on_offer(caller.table.setup, len(caller.table.seats))


def _setup(asked: NewGame, people: int) -> Setup:
    named = games.named_game(asked.game)
    if named is None and not (asked.rules and asked.game.isprintable()):
        named = games.load_game(asked.game, files=False)
    if not people:
        raise InputError('A table needs a "human" seat. For agents alone, use dicewise match.')
    name, dice = named.name if named else asked.game, asked.dice or michigan.USUAL_DICE
    coach = people == 1 if asked.coach is None else asked.coach
    setup = Setup(game=name, dice=dice, goal=None, coach=coach, pace=asked.pace)
    if isinstance(named, pig.Rules):
        if len(asked.seats) != 2:
            raise InputError(f"{name} takes 2 players, not {len(asked.seats)}.")
        if asked.rules or asked.start:
            raise InputError("`rules` and `start` are for liar's dice. A Pig game has a `goal`.")
        return replace(setup, goal=pig.load_rules(named, asked.goal).goal)
    rules = michigan.house_rules(name, asked.rules or {}, named)
    state = michigan.State.new(len(asked.seats), dice=asked.start or dice, most=asked.dice)
    house = None if rules.is_named_set else rules.options
    return replace(setup, rules=house, dice=state.starting_dice, start=asked.start or None)


@router.post("/games/{id}/seats/{seat}/invitation", status_code=201)
async def make_a_new_invitation(seat: int, caller: Seated) -> MadeInvitation:
    """For the host, to a seat that nobody has taken. Any earlier one to it stops working."""
    return MadeInvitation(invitation=await caller.table.invite(caller.seat, seat))


@router.post("/games/{id}/invitation", response_model=InvitedTable)
async def read_an_invitation(
    id: str, asked: Invitation, lobby: TheLobby, device: OfferedDevice
) -> Json:
    """The table that an invitation leads to. This does not use it up."""
    table, holder = await lobby.find(id), device.holder if device else None
    return table.from_the_door(await lobby.invited_seat(table, asked.invitation, holder))


@router.post("/games/{id}/join")
async def take_a_seat(
    id: str, asked: Join, lobby: TheLobby, devices: TheDevices, token: OfferedToken
) -> Joined:
    """Use up an invitation. The seat answers to the token sent, or else to a new one.

    It holds the same seat in any rematch that has followed.
    """
    token = token or new_secret()
    table, device = await lobby.find(id), await devices.find(token)
    seat = await lobby.join(table, asked.invitation, device.holder, asked.name)
    return Joined(seat=seat, token=token)


@router.put("/games/{id}/seats/{seat}/agent", status_code=204)
async def hand_a_seat_to_an_agent(
    seat: int, asked: StandIn, caller: Seated, lobby: TheLobby
) -> None:
    """Anyone may hand over their own seat, or one that is abandoned: see `may_hand_over`."""
    await lobby.check_agent(caller.table.setup, len(caller.table.seats), asked.agent)
    await caller.table.hand_over(caller.seat, seat, asked.agent)


@router.post("/games/{id}/return", status_code=204)
async def take_your_seat_back(caller: Seated) -> None:
    """Send away the agent that is standing in for you."""
    await caller.table.take_back(caller.seat)


@router.post("/games/{id}/rematch")
async def ask_for_a_rematch(caller: Seated, request: Request, lobby: TheLobby) -> dict[str, str]:
    """The `id` of the next game, where the same tokens hold the same seats.

    Whoever asks plays their own seat in it, with no stand-in.
    """
    request.app.state.new_games.spend(request.scope)
    return {"id": await lobby.rematch(caller.table, caller.seat)}
