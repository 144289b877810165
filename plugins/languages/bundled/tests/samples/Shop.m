#import <Foundation/Foundation.h>
#import "Store.h"
@import UIKit;

#define LIMIT 10
#define TWICE(n) round(n * 2) // Rounded.

NS_ASSUME_NONNULL_BEGIN

typedef NS_ENUM(NSInteger, State) {
    StateOpen,
    StatePaid = 2,
};
typedef void (^Done)(BOOL paid);
typedef struct { int cents; } Price;
static NSString *const Owner = @"shop";
FOUNDATION_EXPORT int total(int cents);

@protocol Priced <NSObject>
@optional
- (int)price;
@end

/// What someone buys.
@interface Cart : Base <Priced> {
    int _count;
}
@property (nonatomic, copy) NSArray<Item *> *items;
+ (instancetype)cartWithOwner:(NSString *)owner NS_SWIFT_NAME(init(owner:));
@end

@interface Cart (Totals)
- (int)total API_AVAILABLE(ios(13.0));
@end

@implementation Cart

#pragma mark - Adding

- (void)add:(Item *)item count:(int)count {
    int local = total(count);
#if DEBUG
    [self.store save:item withOwner:@"me"];
#endif
}

@end

static int *helper(void) { return 0; }

@implementation CartTests
- (void)testAdding {
    XCTAssertNotNil([Cart new]);
}
@end

NS_ASSUME_NONNULL_END
