@echo off
rem Double-click to start RTM Explorer. Where there is no suitable Python, uv fetches one.
setlocal
pushd "%~dp0"
if not exist start.py (
    echo Extract the whole zip first: right-click it, and choose Extract All.
    goto failed
)
set "PATH=%PATH%;%CD%\.uv;%USERPROFILE%\.local\bin"
where uv >nul 2>nul && goto run

echo Fetching uv, which fetches Python. This happens once.
set "UV_UNMANAGED_INSTALL=%CD%\.uv"
powershell -NoProfile -ExecutionPolicy Bypass -Command "irm https://astral.sh/uv/install.ps1 | iex"
where uv >nul 2>nul && goto run
echo uv could not be fetched. Check the connection, or install Python 3.13 and run: py start.py
goto failed

:run
uv run --no-project --isolated --python ">=3.11,<3.14" start.py %* && exit /b 0

:failed
pause
exit /b 1
