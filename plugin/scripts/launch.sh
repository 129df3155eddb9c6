# shellcheck shell=sh
# Runs the tacit binary for the plugin. $1 is "mcp", "start" for the SessionStart hook, or "hook" for the others.
# Hooks source this file, so that they cost no second shell.

PATH="${TACIT_HOME:-$HOME/.local}/bin:$PATH:${GOBIN:-$HOME/go/bin}"
if command -v tacit >/dev/null; then
	[ "$1" = mcp ] && exec tacit mcp
	exec tacit hook --via plugin
fi

advice="The Tacit plugin cannot find the tacit binary, so nothing is remembered. Run 'go install ./cmd/tacit' in a checkout of Tacit, or put the binary from a release archive on your PATH."
case "$1" in
mcp)
	echo "$advice" >&2
	exit 1
	;;
start) printf '{"systemMessage":"%s"}\n' "$advice" ;;
esac
cat >/dev/null
exit 0
