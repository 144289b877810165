defmodule Shop.Cart do
  @moduledoc """
  What someone buys, up to #{limit()}.
  """
  use GenServer
  alias Shop.{Store, Money}
  import Shop.Tax, only: [rate: 1]

  @limit 10
  @type t :: %__MODULE__{}
  @callback price(t) :: integer
  defstruct [:owner, items: []]

  @doc "Adds an item."
  @spec add(t, term) :: t
  def add(cart, nil), do: cart

  # The usual case.
  def add(cart, item) when is_map(item) do
    item |> Store.find() |> check
    log("added #{item.name}", ~r/a#{@limit}/)
  end

  def add(cart), do: cart

  defp free?, do: true
  defmacro twice(code), do: code
  defguard is_cheap(price) when price < 5
  defdelegate size(cart), to: Store
end

defprotocol Priced do
  def price(item)
end

defimpl Priced, for: Shop.Cart do
  def price(_cart), do: 0
end

defmodule Shop.CartTest do
  describe "a cart" do
    test "is empty", %{cart: cart} do
      assert free?()
    end
  end
end
