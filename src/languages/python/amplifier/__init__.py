"""Finds how a change alters behaviour, by varying the project's own tests.

1. `changes` finds the statements that changed, and `project` what the production code offers.
2. `suites` and `seeds` turn each test into a script: its statements, without the assertions.
   `helpers` does the same for the helpers that it calls.
3. `server` runs scripts inside pytest, once for the old code and once for the new. There `probes`
   tells what they reach, `inspection` what they produce, and `guard` keeps them from doing harm.
4. `search` has `edits` vary the scripts that reach the change, with values from `pools`.
   `aimed_calls` makes sure that each method near the change is called.
5. `differences` compares the two sides. `findings` confirms and shrinks what it finds, and
   `writing` makes a test of it.

forewarn ranks the findings, and tries the tests under plain pytest. `cover` is the same search with
another aim: to run lines that no test runs yet.
"""
