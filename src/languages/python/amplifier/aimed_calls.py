"""Calls each method that changed, or that shows what a changed one stores, on any fitting object.

The edits choose a script first, so a class that few tests hold would seldom be called. This chooses
the method first. An object that the project hands to a test's callback counts as held.
"""

from __future__ import annotations

import re
from collections import defaultdict
from random import Random
from typing import NamedTuple

from .calls import is_for_users
from .corpus import Entry
from .edits import Editor
from .project import Signature
from .script import Script

PARAMETER_LIST = re.compile(r"\bdef \w+\(([^)]+)\)")


class Holder(NamedTuple):
    entry: Entry
    # The source of the object, or the name of the callback's parameter.
    receiver: str


class AimedCalls:
    def __init__(self, random: Random, editor: Editor) -> None:
        self.random = random
        self.editor = editor
        self.near_methods: dict[str, list[Signature]] = defaultdict(list)
        for class_name, methods in editor.project.methods.items():
            for method in methods:
                if is_for_users(method) and editor.calls.may_show_the_change(method):
                    self.near_methods[class_name].append(method)
        # The key is the name of a class, and whether its object is a callback's parameter.
        self.holders: dict[tuple[str, bool], list[Holder]] = defaultdict(list)
        self.noted_count = 0

    def note_new_entries(self, entries: list[Entry]) -> None:
        for entry in entries[self.noted_count :]:
            for receiver, classes in entry.classes.items():
                self.note(Holder(entry, receiver), classes, is_parameter=False)
            for parameters in PARAMETER_LIST.findall("\n".join(entry.script.statements)):
                for name in filter(str.isidentifier, parameters.split(", ")):
                    classes = self.editor.project.classes_for_parameter(name)
                    self.note(Holder(entry, name), classes, is_parameter=True)
        self.noted_count = len(entries)

    def note(self, holder: Holder, classes: list[str], is_parameter: bool) -> None:
        for class_name in classes:
            if class_name in self.near_methods and not holder.entry.script.odd_edits:
                self.holders[class_name, is_parameter].append(holder)

    def next_variant(self) -> Script | None:
        """Gives None if no script holds an object with such a method."""
        if not self.holders:
            return None
        class_name, is_parameter = self.random.choice([*self.holders])
        method = self.random.choice(self.near_methods[class_name])
        holder = self.random.choice(self.holders[class_name, is_parameter])
        return self.editor.with_call(holder.entry, holder.receiver, method, is_parameter)
