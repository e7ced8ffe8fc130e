"""The tables of Kouritzin, Newton, Orsten and Wilson (2008), recomputed beside the paper's."""

from fakecoin.reproduce.report import Reproduction, Table, reproduce

__all__ = ["Reproduction", "Table", "reproduce"]
