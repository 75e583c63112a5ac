"""Edits strings by their tokens, in ways that the project's own strings suggest.

The strings of a parser's tests are samples of its grammar. So a token is replaced by one that stands
in a like place elsewhere, and two strings are joined at a token that they share.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from random import Random

TOKEN = re.compile(r"\w+|\s+|.", re.DOTALL)
WHITESPACE = [" ", "  ", "\n", "\t", "\r\n", "\n\n", ""]
EDGE_STRINGS = ["", " ", "0", "-1", "a", "é", "a b", "a.b", "-", "\n"]
MAX_SAMPLE_LENGTH = 2000
METHODS_FOR_CASE = {"upper", "lower", "casefold", "title", "IGNORECASE"}
METHODS_FOR_SPACE = {"strip", "lstrip", "rstrip", "split", "splitlines", "isspace"}
HINTED_EDIT_WEIGHT = 5


class StringEditor:
    def __init__(
        self, random: Random, samples: Iterable[str], hints: set[str], names: set[str]
    ) -> None:
        """`names` are those that the changed statements use."""
        self.random = random
        self.edits = [self.change_case, self.delete, self.repeat, self.change_space]
        self.edits += [self.insert_hint, self.swap, *[self.splice, self.borrow_phrase] * 2]
        # What the changed code does to strings says which of their traits it may get wrong.
        if names & METHODS_FOR_CASE:
            self.edits += [self.change_case] * HINTED_EDIT_WEIGHT
        if names & METHODS_FOR_SPACE or any(hint.isspace() for hint in hints):
            self.edits += [self.change_space] * HINTED_EDIT_WEIGHT
        # These are strings that the changed code has, or was seen to look at.
        self.hints = sorted(hint for hint in hints if hint)
        self.samples = [
            TOKEN.findall(text) for text in samples if 0 < len(text) < MAX_SAMPLE_LENGTH
        ]
        # For each token in lower case, the samples that have it, with its position there.
        self.places: dict[str, list[tuple[list[str], int]]] = defaultdict(list)
        for tokens in self.samples:
            for position, token in enumerate(tokens):
                if not token.isspace():
                    self.places[token.lower()].append((tokens, position))

    def edit(self, text: str) -> str:
        tokens = TOKEN.findall(text)
        if not tokens or self.random.random() < 0.06:
            return self.random.choice([*EDGE_STRINGS, *self.hints])
        return "".join(self.random.choice(self.edits)(tokens, self.choose_position(tokens)))

    def choose_position(self, tokens: list[str]) -> int:
        """A token that the changed code names is the likeliest to matter."""
        hints = {hint.lower() for hint in self.hints}
        named = [index for index, token in enumerate(tokens) if token.lower() in hints]
        if named and self.random.random() < 0.5:
            return self.random.choice(named)
        return self.random.randrange(len(tokens))

    def span_from(self, position: int) -> int:
        return position + self.random.choice([1, 1, 1, 2, 3, 5])

    def change_case(self, tokens: list[str], position: int) -> list[str]:
        change = self.random.choice([str.lower, str.upper, str.swapcase, str.title])
        if self.random.random() < 0.3:
            return [change(token) for token in tokens]
        return [*tokens[:position], change(tokens[position]), *tokens[position + 1 :]]

    def delete(self, tokens: list[str], position: int) -> list[str]:
        end = len(tokens) if self.random.random() < 0.3 else self.span_from(position)
        return tokens[:position] + tokens[end:]

    def repeat(self, tokens: list[str], position: int) -> list[str]:
        return tokens[: self.span_from(position)] + tokens[position:]

    def change_space(self, tokens: list[str], position: int) -> list[str]:
        end = position + 1 if tokens[position].isspace() else position
        return [*tokens[:position], self.random.choice(WHITESPACE), *tokens[end:]]

    def insert_hint(self, tokens: list[str], position: int) -> list[str]:
        hint = self.random.choice(self.hints or EDGE_STRINGS)
        hint = self.random.choice([hint, f" {hint} ", hint.lower()])
        start = self.random.choice([position, position, position + 1, len(tokens)])
        return [*tokens[:start], hint, *tokens[start + self.random.randrange(2) :]]

    def swap(self, tokens: list[str], position: int) -> list[str]:
        other = min(self.span_from(position), len(tokens) - 1)
        swapped = [*tokens]
        swapped[position], swapped[other] = tokens[other], tokens[position]
        return swapped

    def splice(self, tokens: list[str], position: int) -> list[str]:
        sample, start = self.like_place(tokens, position)
        if self.random.random() < 0.5:
            return tokens[:position] + sample[start:]
        return sample[:start] + tokens[position:]

    def borrow_phrase(self, tokens: list[str], position: int) -> list[str]:
        """Puts in what follows the same token in another string."""
        sample, start = self.like_place(tokens, position)
        phrase = sample[start + 1 : self.span_from(start + 1) + 1]
        replaced_count = self.random.choice([0, len(phrase)])
        return tokens[: position + 1] + phrase + tokens[position + 1 + replaced_count :]

    def like_place(self, tokens: list[str], position: int) -> tuple[list[str], int]:
        places = self.places.get(tokens[position].lower())
        if places:
            return self.random.choice(places)
        sample = self.random.choice(self.samples or [tokens])
        return sample, self.random.randrange(len(sample))
