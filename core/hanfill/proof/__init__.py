"""One self-contained HTML page on which to review a fill, a check or an evaluation."""

from hanfill.proof.content import ProofFont, check_proof, evaluation_proof, fill_proof

__all__ = ["ProofFont", "check_proof", "evaluation_proof", "fill_proof"]
