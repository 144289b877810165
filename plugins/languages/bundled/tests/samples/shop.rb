require "json"
require_relative '../a'
autoload :Store, "shop/store"

# A cart.
class Shop::Cart < Base
  LIMIT = [
    1
  ].freeze
  attr_reader :size, :owner
  has_many :items, through: :lines
  scope :open, -> { where(open: true) }

  def self.build(a, b = 1) # makes one
    prepare
    local = Shop::Item.new("é #{format(a)} end")
    local
  end

  def valid? = true
  def size=(value)
    log <<~TEXT
      set #{value}
    TEXT
  end
  alias ok? valid?
  alias_method :fine?, :valid?
end
module Payer
end
RSpec.describe Shop::Cart do
  it "adds #{1}" do
  end
  context('empty') { %w[a b] }
end
