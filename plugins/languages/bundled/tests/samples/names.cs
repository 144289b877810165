using Shop.Items;
using static Shop.Money.Rounding;
using Db = Shop.Store.Database;

namespace Shop.Carts
{
    class Cart<T>(Db store) : Base<T>, Api.IPriced where T : Item
    {
        private readonly List<T>? items = new();
        public Row[] Rows { get; }

        async Task<Row> Add(int count, params T[] more)
        {
            var row = await store.Find(this.items[0], limit: 1);
            Line line = new() { Count = row?.Size.Round() };
            foreach (var item in more) item.Check();
            if (row is Book { Title: "a" } book) book.Read();
            items.Where(it => it.IsOpen).Select((it, at) => new Row { Id = at });
            try { base.Add(out Key key); } catch (Missing error) { error.Report(); }
        }
    }

    enum State { Open }
}
