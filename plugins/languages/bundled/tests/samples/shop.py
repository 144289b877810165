"""The module."""
from __future__ import annotations
import a.b, c as d
from ..a import b as x, c
from . import *
LIMIT = [
    1,
]
left, right = first = split()
double = lambda n: n * 2
type Pair[T] = tuple[T, T]

# A comment.
@register("name")
class Cart(Base):
    '''Holds items.'''
    size: int = 0

    @overload
    def add(self, item: int): ...
    @property
    async def total(self,
                    tax):  # with tax
        local = f"sum {self.price(tax)!r} é"
        def inner():
            return [*expand(local)]
        return inner()
