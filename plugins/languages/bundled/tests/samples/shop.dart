import 'package:shop/money.dart' as money;
import 'store.dart' show Store, Row;
export 'items.dart';
part 'shop.g.dart';

const limit = 10;
var opened = 0, closed = 0;
typedef Check = bool Function(Item item);

/// What someone buys.
@immutable
abstract class Cart<T> extends Base<T> with Logs implements Priced {
  static const most = 5;
  final List<T> items;
  int count = 0;

  Cart(this.items);
  const Cart.empty() : items = const [];
  factory Cart.of(T item) => Full([item]);

  @override
  Future<int> tally({
    required String owner,
  }) async {
    final text = 'for $owner: ${items.length}';
    int twice(int n) => n * 2;
    return money.round(twice(count));
  }

  int get size => items.length;
  set size(int value) {}
  bool operator ==(Object other) => false;
  void clear();
}

mixin Logs on Base {
  void log() => new Printer()..write(r'$raw');
}

enum State { open, paid }

extension Totals on Cart {
  int total() => const Sum.of(1).value;
}

extension type Cents(int value) {}

int get today => 1;
external void reset();

void main() {
  group('a cart', () {
    testWidgets('is empty', (tester) async {});
  });
}
