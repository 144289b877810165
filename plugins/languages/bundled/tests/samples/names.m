@interface Cart : Base <Priced>
@property (nonatomic) Store *store;
- (Row *)first;
@end

@implementation Cart
- (instancetype)add:(Item *)item other:(id<Priced>)other {
    Row *row = [self.store find:item.name limit:1];
    Cart *cart = [[Cart alloc] init];
    for (Item *it in row.items) [it check];
    [super add:((Book *)row)->title other:other];
    return cart;
}
@end

int total(Price price) { return price.cents; }
