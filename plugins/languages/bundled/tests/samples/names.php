<?php
namespace Shop\Carts;

use Shop\Store\Database as Db;
use Shop\Items\{Item, Book};

class Cart extends Base implements \Shop\Priced
{
    use Saves;

    private ?Item $first;

    public function __construct(private Db $store) {
        $this->lines = new Lines();
    }

    public function add(Item|Book ...$more): static {
        $row = $this->store?->find(key: self::LIMIT);
        foreach ($more as $at => $item) $item->check($other->size);
        try { parent::add(Db::$open); } catch (Missing $error) { $error->report(); }
    }
}
