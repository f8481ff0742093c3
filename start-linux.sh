#!/bin/sh
# Double-click to start RTM Explorer. Where there is no suitable Python, uv fetches one.
cd "$(dirname "$0")" || exit 1

# A file manager gives no window, in which to show progress and which stops the app when closed.
if [ ! -t 1 ] && [ $# = 0 ] && [ -n "$DISPLAY$WAYLAND_DISPLAY" ] && [ -z "$RTM_HAS_WINDOW" ]; then
    export RTM_HAS_WINDOW=1
    for terminal in xdg-terminal-exec "x-terminal-emulator -e" "gnome-terminal --" "ptyxis --" \
        "konsole -e" "xterm -e"; do
        command -v "${terminal% *}" >/dev/null && exec $terminal "$PWD/start-linux.sh"
    done
fi

has_python() {
    # On a new Mac, /usr/bin/python3 only offers to install the developer tools.
    [ "$(uname)$(command -v python3)" != Darwin/usr/bin/python3 ] && python3 -B -c \
        'import ensurepip, start, sys; sys.exit(sys.version_info[1] not in start.supported())'
}

has_uv() {
    command -v uv >/dev/null && return
    echo "Fetching uv, which fetches Python. This happens once."
    installer=https://astral.sh/uv/install.sh
    (curl -LsSf $installer || wget -qO- $installer) | UV_UNMANAGED_INSTALL="$PWD/.uv" sh
    command -v uv >/dev/null && return
    echo "uv could not be fetched. Check the connection, or install Python 3.13 from python.org."
    return 1
}

PATH="$PATH:$PWD/.uv:$HOME/.local/bin"
if has_python 2>/dev/null; then
    python3 start.py "$@"
else
    has_uv && uv run --no-project --isolated --python ">=3.11,<3.14" start.py "$@"
fi || {
    status=$?
    [ -t 0 ] && echo "Press Enter to close this window." && read -r _
    exit $status
}
