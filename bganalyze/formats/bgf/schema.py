"""The parts of a .bgf match that are read. BGBlitz writes more, and the rest is ignored.

Games and moves are checked one at a time, so that the first fault ends the work.
"""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic.alias_generators import to_camel

from bganalyze.formats import limits
from bganalyze.formats.bgf.container import damaged
from bganalyze.rules.play import Step, Steps
from bganalyze.rules.position import OFF

_Count = Annotated[int, Field(ge=0, le=limits.NUMBER)]
_Points = Annotated[list[Annotated[int, Field(ge=-1, le=25)]], Field(max_length=8)]


class Part(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, allow_inf_nan=False)

    @classmethod
    def read(cls, content: Any, place: str) -> Self:
        try:
            return cls.model_validate(content)
        except ValidationError as error:
            field = ".".join(map(str, error.errors()[0]["loc"])) or "the content"
            raise damaged(f"in {place}, {field} is missing or impossible") from None


class Play(Part):
    """In the mover's own points, with 25 for the bar and 0 for off. -1 fills the unused places."""

    origins: _Points = Field([], alias="from")
    targets: _Points = Field([], alias="to")

    @property
    def steps(self) -> Steps:
        pairs = zip(self.origins, self.targets, strict=False)
        return tuple(Step(origin, max(target, OFF)) for origin, target in pairs if origin > OFF)


class Move(Play):
    player: Literal[-1, 1]
    red: int  # these two are the dice, not the players
    green: int
    comment: Any = None
    # The analysis is checked only when it is asked for.
    equity: Any = None
    move_analysis: Any = None
    luck: Any = None
    ply: Any = None


class Start(Part):
    points: list[int] = Field(min_length=26, max_length=28)
    cube: _Count = 1
    cube_owner: Literal[-1, 0, 1] = 0
    egyptian: bool = False


class Game(Part):
    score_green: _Count
    score_red: _Count
    is_crawford: bool | None = None
    won_points: int = Field(0, le=limits.NUMBER)
    was_resignation: bool = False
    was_forfeit: bool = False
    lost_on_time: bool = False
    initial: Start | None = None
    moves: list[Any]
    comment: Any = None


class Match(Part):
    matchlen: int
    name_green: str | None = None
    name_red: str | None = None
    final_green: _Count = 0
    final_red: _Count = 0
    use_crawford: bool = True
    use_jacoby: bool = False
    use_beaver: bool = False
    use_cube: bool = True
    cube_limit: int = Field(-1, le=limits.NUMBER)  # -1 is no limit
    date: Any = None
    event: Any = None
    round: Any = None
    site: Any = None
    location: Any = None
    comment: Any = None
    games: list[Any]
