namespace ui = shop::ui;

@implementation Till

- (void)open:(const ui::Drawer &)drawer {
    auto count = [&](auto const &coin) -> int { return static_cast<int>(coin.cents); };
    for (auto const &coin : drawer.coins) { count(coin); }
}

- (std::vector<std::shared_ptr<ui::Line>>)lines {
    return ui::Lines{.first = {1, 2}};
}

- (void)close {
    [self lines];
}

@end
