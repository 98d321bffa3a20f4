"""The characters to which the stub engine gives a special answer. Any other comes back as a ring that passes."""

FLAGGED = "錯"
FLAGGED_LATER = "漸"  # passes at first; every other version is flagged, as is any under a ban
UNVARIED = "恆"  # every version is the same
SKIPPED = "跳"
INKLESS = "無"
ECHO = "鏡"  # comes back as the ink of the drawn glyph ECHOED
ECHOED = "影"
RAISES = "㜀"
KILLED = "㜁"
HANGS = "㜂"
SLOW = "".join(map(chr, range(0x3400, 0x3600)))  # 50 ms each
FAULTY = "誤謬"  # the checker flags these, the second one worse
UNCHECKABLE = "奇"
OPTIONS = "選"  # is skipped, with the engine's options for the reason
STROKE_DONOR = "丶"  # if drawn, it gives every glyph a stroke but no part

FLAG_REASON = "100% wrong %s: 𠂇 looks like 丷"
LICENCE = "The stub's licence notice."
