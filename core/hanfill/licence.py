"""What filling means for a font's licence. SIL's OFL FAQ, 1.25: what a model makes from OFL input is under the OFL."""

NOTICE = (
    "Licence: the new glyphs derive from fonts under the SIL Open Font License, "
    "so by SIL's reading (OFL FAQ 1.25) a font that holds them is under the OFL too."
)
OWN_SOURCE_NOTICE = "Licence: the new glyphs derive only from this font and your source font, whose licences apply."
