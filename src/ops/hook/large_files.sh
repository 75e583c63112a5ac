# Git LFS cannot install its own hook while this one is here, so this one does its work.
if git config --get filter.lfs.clean >/dev/null &&
	{ [ -d "$(git rev-parse --git-common-dir)/lfs/objects" ] || git config --get lfs.storage >/dev/null; }; then
	printf '%s\n' "$forewarn_refs" | git lfs pre-push "$@" || exit
fi
