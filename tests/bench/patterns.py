"""The regular expressions that all tools are given."""

from pathlib import Path

SIX_GROUPS = r'^(?P<ip>\S+) \S+ \S+ \[(?P<time>[^\]]+)\] "(?P<method>\S+) (?P<url>\S+) [^"]*" (?P<status>\d+) (?P<bytes>\d+)'
EMAIL = r"[^\s@]+@(?:[\w-]+\.)+[\w-]{2,}"


def access_log_pattern() -> str:
    recipe = Path(__file__).resolve().parents[2] / "cmd/run/recipes/access-log.recipe"
    return recipe.read_text().partition("\npattern ")[2].partition("\n")[0]
