"""The Lark grammars, installed as `bganalyze.grammars`."""
