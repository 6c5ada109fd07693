"""Getting people to a table through the API."""


def invite(site, *seats, **options):
    game = site.create("human", *seats, invite=True, **options)
    return site.player(game["id"], game["tokens"]["0"]), game["invitations"]


def join(host, invitation, **fields):
    return host.site.post(f"/api/games/{host.id}/join", json={"invitation": invitation, **fields})


def seat_friend(host, invitation, **fields):
    return host.site.player(host.id, join(host, invitation, **fields).json()["token"])


def hand_over(asker, seat, agent="odds"):
    return asker.ask("PUT", f"/seats/{seat}/agent", {"agent": agent})


def history(player):
    return player.site.get("/api/history", headers=player.headers).json()
