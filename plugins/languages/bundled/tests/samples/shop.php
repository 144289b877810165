<p>Text</p>
<?php
namespace Shop;

use A\B\C as D;
use A\{E, F\G};
use Plain;
require_once __DIR__ . '/setup.php';
include('other.php');
define('LIMIT', 3);

/** A cart. */
#[Entity]
final class Cart extends Base
{
    const SIZE = 1;
    private ?int $total = 0;

    public function __construct(private Store $store, $plain) {}

    #[Test]
    public function adds(): void
    {
        $each = fn($a) => \A\format("é $a and {$this->store->name()} end");
        $local = new \A\Item(Cart::make(<<<TEXT
            hello $each
            TEXT));
    }
}
interface Payer { function pay(); }
enum Color { case Red; }
function helper() {}
