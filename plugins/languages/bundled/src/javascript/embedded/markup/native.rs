//! The tags that a browser knows, which are no components.

use std::collections::HashSet;
use std::sync::LazyLock;

/// Those of HTML, SVG and MathML, with the two that Vue treats alike: `component` and `slot`.
const TAGS: &str = "a abbr address animate animateMotion animateTransform annotation \
    annotation-xml area article aside audio b base bdi bdo big blockquote body br button canvas \
    caption center circle cite clipPath code col colgroup component data datalist dd defs del desc \
    details dfn dialog div dl dt ellipse em embed feBlend feColorMatrix feComponentTransfer \
    feComposite feConvolveMatrix feDiffuseLighting feDisplacementMap feDistantLight feDropShadow \
    feFlood feFuncA feFuncB feFuncG feFuncR feGaussianBlur feImage feMerge feMergeNode \
    feMorphology feOffset fePointLight feSpecularLighting feSpotLight feTile feTurbulence fieldset \
    figcaption figure filter font font-face footer foreignObject form g h1 h2 h3 h4 h5 h6 head \
    header hgroup hr html i iframe image img input ins kbd label legend li line linearGradient \
    link main map mark marker mask math menu meta metadata meter mfrac mi missing-glyph mn mo \
    mpath mroot mrow msqrt msub msup mtext nav noscript object ol optgroup option output p param \
    path pattern picture polygon polyline pre progress q radialGradient rect rp rt ruby s samp \
    script search section select semantics set slot small source span stop strike strong style \
    sub summary sup svg switch symbol table tbody td template text textPath textarea tfoot th \
    thead time title tr track tspan tt u ul use var video view wbr";

/// Those that have no end tag.
const VOID_TAGS: [&str; 13] = [
    "area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track",
    "wbr",
];

pub fn is_tag(name: &str) -> bool {
    static SET: LazyLock<HashSet<&str>> = LazyLock::new(|| TAGS.split(' ').collect());
    SET.contains(name)
}

pub fn is_void(name: &str) -> bool {
    VOID_TAGS.contains(&name)
}
