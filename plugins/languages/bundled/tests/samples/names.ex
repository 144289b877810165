defmodule Shop.Cart do
  @behaviour Shop.Priced
  alias Shop.Store
  alias Shop.{Money, Tax}
  alias Shop.Items.Book, as: Item
  import Shop.Helpers

  def add(%Item{} = item, [first | rest], limit \\ 1) do
    row = Store.find(item.id)
    {:ok, total} = Shop.Money.round(row)
    Enum.map(rest, fn it -> it.price end)
    for line <- rest, do: __MODULE__.check(line, &Tax.rate/1)
    :ets.new(first)
  end
end
