//! What the minifier knows about the grammar of a property.

use bitflags::bitflags;

bitflags! {
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub(super) struct Grammar: u16 {
        /// Every hash, and every identifier that names a colour, is a colour.
        const COLOR = 1;
        /// Outside functions, `0` means `0px` wherever a length is valid, and is invalid elsewhere.
        const LENGTH = 1 << 1;
        /// One to four values, for the sides or corners of a box.
        const SIDES = 1 << 2;
        /// A margin, padding or inset shorthand, or a physical longhand of one.
        const BOX = 1 << 3;
        const SHADOW = 1 << 4;
        const FONT_WEIGHT = 1 << 5;
        const FONT_FAMILY = 1 << 6;
        const TRANSFORM = 1 << 7;
    }
}

/// `name` is in lower case.
pub(super) fn get_grammar(name: &str) -> Grammar {
    match name {
        "color"
        | "background-color"
        | "background-image"
        | "border-top-color"
        | "border-right-color"
        | "border-bottom-color"
        | "border-left-color"
        | "border-inline-color"
        | "border-inline-start-color"
        | "border-inline-end-color"
        | "border-block-color"
        | "border-block-start-color"
        | "border-block-end-color"
        | "outline-color"
        | "column-rule-color"
        | "text-decoration"
        | "text-decoration-color"
        | "text-emphasis-color"
        | "caret-color"
        | "accent-color"
        | "scrollbar-color"
        | "fill"
        | "stroke"
        | "stop-color"
        | "flood-color"
        | "lighting-color"
        | "mask-image"
        | "-webkit-mask-image"
        | "-webkit-tap-highlight-color"
        | "-webkit-text-fill-color"
        | "-webkit-text-stroke-color" => Grammar::COLOR,
        "background"
        | "border"
        | "border-top"
        | "border-right"
        | "border-bottom"
        | "border-left"
        | "border-inline"
        | "border-inline-start"
        | "border-inline-end"
        | "border-block"
        | "border-block-start"
        | "border-block-end"
        | "outline"
        | "column-rule" => Grammar::COLOR | Grammar::LENGTH,
        "box-shadow" | "-webkit-box-shadow" | "text-shadow" => Grammar::COLOR | Grammar::LENGTH | Grammar::SHADOW,
        "border-color" => Grammar::COLOR | Grammar::SIDES,
        "border-style" => Grammar::SIDES,
        "border-width" | "border-radius" => Grammar::LENGTH | Grammar::SIDES,
        "margin" | "padding" | "inset" => Grammar::LENGTH | Grammar::SIDES | Grammar::BOX,
        "margin-top" | "margin-right" | "margin-bottom" | "margin-left" | "padding-top" | "padding-right"
        | "padding-bottom" | "padding-left" | "top" | "right" | "bottom" | "left" => Grammar::LENGTH | Grammar::BOX,
        "width"
        | "height"
        | "min-width"
        | "min-height"
        | "max-width"
        | "max-height"
        | "gap"
        | "row-gap"
        | "column-gap"
        | "font-size"
        | "letter-spacing"
        | "text-indent"
        | "outline-width"
        | "outline-offset"
        | "background-position"
        | "background-size"
        | "border-spacing"
        | "border-top-width"
        | "border-right-width"
        | "border-bottom-width"
        | "border-left-width"
        | "border-top-left-radius"
        | "border-top-right-radius"
        | "border-bottom-right-radius"
        | "border-bottom-left-radius"
        | "margin-inline"
        | "margin-block"
        | "padding-inline"
        | "padding-block"
        | "transform-origin" => Grammar::LENGTH,
        "font-weight" => Grammar::FONT_WEIGHT,
        "font-family" => Grammar::FONT_FAMILY,
        "transform" | "-webkit-transform" => Grammar::TRANSFORM,
        _ => Grammar::empty(),
    }
}
