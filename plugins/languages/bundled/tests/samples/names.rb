class Cart < Shop::Base
  include Priced
  EMPTY = Cart.new

  def initialize(store, limit: 1)
    @lines = Lines.new(store)
  end

  def publish!
    row = @lines.first
    row.publish?
    items.each { |item| item.publish }
    return self.class if row
    Receipt.new
  rescue Missing => error
    error.report
  end
end
