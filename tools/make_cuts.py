"""Cut every Han glyph of the shipped skeleton into parts, ahead of time. Rerun after changing how parts are cut.

python tools/make_cuts.py
"""

from tqdm import tqdm

from hanfill.charsets import is_han
from hanfill.options import REGIONS
from hanfill.skeleton.decomposition import descendants
from hanfill.skeleton.font import Skeleton, encode_cuts
from hanfill.skeleton.tables import CUTS


def main() -> None:
    skeletons = [Skeleton(region, cut_afresh=True) for region in REGIONS]
    rows = {}
    for char in tqdm([char for char in map(chr, range(0x40000)) if is_han(char) and skeletons[0].glyph_id(char)]):
        forms = [(skeleton.glyph_id(char), *descendants(char, skeleton.region)) for skeleton in skeletons]
        roots = {form: skeleton.glyph(char) for form, skeleton in dict(zip(forms, skeletons)).items()}
        cuts = {form: encode_cuts(root) if root else "" for form, root in roots.items()}
        rows[char] = [cuts[form] for form in forms]
    CUTS.write(rows)


if __name__ == "__main__":
    main()
