"""Text maps, and worlds that a game loads while it runs."""

from __future__ import annotations

from collections.abc import Mapping

from ._native import CData, attempt, decode, encode, ffi, lib
from ._sections import Keys, lines
from ._session import Session
from .bodies import Group
from .errors import Error, NotFoundError, UnsupportedError
from .vectors import Vec3, read_vec3


class TextMap:
    """What a text map held: `size` is its width and depth, and `walls` are fixed bodies."""

    def __init__(self, session: Session, tiles: CData) -> None:
        self.size: tuple[float, float] = (tiles.width, tiles.depth)
        self._wall_ids = [tiles.walls[i] for i in range(tiles.wall_count)]
        self.walls = Group(session, ffi.new("tn_id[]", self._wall_ids))
        self._points: dict[str, list[Vec3]] = {}
        for marker in (tiles.markers + i for i in range(tiles.marker_count)):
            self._points.setdefault(chr(marker.character), []).append(read_vec3(marker.position))
        self._site = read_vec3(session.invoke("origin", "site"))  # of its south-west corner
        self._session = session
        # Copies of this object share the list, so only one of them releases the map.
        self._unreleased = [tiles]

    def points(self, character: str) -> list[Vec3]:
        """The middles of the tiles with that character, from north-west to south-east."""
        corner = self._site - read_vec3(self._session.call("origin", "site"))
        return [corner + point for point in self._points.get(character, ())]

    def point(self, character: str) -> Vec3:
        """The first of those."""
        if character not in self._points:
            raise NotFoundError(f'the map has no "{character}"')
        return self.points(character)[0]

    def _remove(self) -> None:
        if self._unreleased:
            self._session.invoke("walking", "release_map", self._unreleased.pop())
            return
        # A restore can have brought them back.
        for id in reversed(self._wall_ids):
            if decode(lib.tn_body_tag(self._session.tables["bodies"], id)) == "wall":
                self._session.invoke("bodies", "remove", id)

    def remove(self) -> None:
        """Removes the walls that are still there."""
        self._session.soon(self._remove)


class World:
    """One more level, from a world plugin."""

    def __init__(
        self, session: Session, plugin: str, sections: Mapping[str, Keys], site: Vec3
    ) -> None:
        text = encode("".join(f"[{title}]\n{lines(keys)}" for title, keys in sections.items()))
        self._session = session
        # Shared by copies, as in TextMap.
        self._loaded = [session.run(self._load, plugin, text, site)]

    def _load(self, plugin: str, text: CData, site: Vec3) -> tuple[CData, CData]:
        module = ffi.new("tn_module **")
        attempt(lib.tn_module_load, self._session.sim, encode(plugin), text, module)
        try:
            world = lib.tn_module_table(module[0], b"tenon.world/1")
            if not world:
                raise UnsupportedError(f'"{plugin}" is no world')
            attempt(self._session.invoke, "origin", "add_world", world, ffi.new("tn_site *", site))
        except Error:
            lib.tn_module_unload(module[0])
            raise
        return module[0], world

    def _remove(self) -> None:
        if self._loaded:
            module, world = self._loaded.pop()
            self._session.invoke("bodies", "remove_world", world)
            lib.tn_module_unload(module)

    def remove(self) -> None:
        self._session.soon(self._remove)
