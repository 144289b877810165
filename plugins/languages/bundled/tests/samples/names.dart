import 'package:shop/money.dart' as money;
import 'store.dart' show Store;
import 'items.dart';

class Cart<T extends Item> extends Base<T> with Logs implements Priced {
  final List<T> items;
  final store = Store();
  money.Price? last;

  Cart(this.items, {super.key});
  Cart.empty() : items = [];

  Row get first => store.find(this.items[0]);

  Future<Row> add(Store other, {required Item item}) async {
    var row = await other.find(item, limit: 1);
    Row? next = row!.next;
    for (final it in items) it.check();
    items.map((it) => it.price);
    try {
      super.add(next?.id);
    } on Missing catch (error) {
      error.report();
    }
    final (left, right) = row.halves;
    if (row case Book book) book.read();
    (row as Book)..open()..page = 1;
    last.cents = 2;
    return new Row.blank();
  }
}
