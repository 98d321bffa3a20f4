"""From pixels to outlines that look drawn, and the last cleaning of every new glyph."""

from hanfill.tracing.cleaning import finish
from hanfill.tracing.faults import geometry_faults
from hanfill.tracing.pipeline import trace
from hanfill.tracing.tracers import tracer_advice, tracer_name

__all__ = ["finish", "geometry_faults", "trace", "tracer_advice", "tracer_name"]
