#!/bin/sh
# Double-click to start RTM Explorer. The Finder runs a script only if its name ends like this.
exec sh "$(dirname "$0")/start-linux.sh" "$@"
