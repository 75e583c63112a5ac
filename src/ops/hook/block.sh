# >>> forewarn: added by `forewarn hook install`, removed by `forewarn hook uninstall`
forewarn_refs=$(cat)
forewarn_program=$(git config --get forewarn.binary) || true
[ -x "$forewarn_program" ] || forewarn_program=$(command -v forewarn) || true
if [ -n "$forewarn_refs" ]; then
	if [ -n "$forewarn_program" ]; then
		# Only a gate exits with 75, so a forewarn that cannot start stops no push.
		printf '%s\n' "$forewarn_refs" | "$forewarn_program" hook pre-push --gate-status 75 -- "$@" >&2 ||
			[ $? -ne 75 ] || exit 1
	fi
	# What follows gets git's input too. A full disk would fail that, so a subshell tries it first.
	if (: <<FOREWARN_REFS
$forewarn_refs
FOREWARN_REFS
	); then
		exec <<FOREWARN_REFS
$forewarn_refs
FOREWARN_REFS
	fi
fi
