import os.path
import shop.store as db
from .items import Item as Thing, Book
from shop.money import *

T = TypeVar("T", bound="Thing")
default_cart = Cart(owner=None)


class Cart(Base[T], Generic[T]):
    items: list[T] | None

    def __init__(self, store: "Optional[db.Store]", *more: Thing):
        self.store = store
        self.total = None

    @property
    def first(self):
        return self.items[0]

    @classmethod
    def load(cls, kind: type[Book]) -> Self:
        global default_cart
        default_cart = cls()
        row = None
        row, count = super().find(limit=1)
        with db.open() as reader:
            titles = [it.title for it in reader]
        try:
            if isinstance(row, Book):
                row.read()
        except (Missing, Broken) as error:
            return sorted(titles, lambda title: title.size)


@pytest.fixture
def cart(store):
    yield Cart(store)
