@echo off
rem A double click opens the app on the folder "games". Words after it are a command.
setlocal
set "PYTHONHOME="
set "PYTHONPATH="
set "PYTHONNOUSERSITE=1"
set "PYTHONSAFEPATH=1"
if not exist "%~dp0python\python.exe" goto packed
if "%~1"=="" goto app
"%~dp0python\python.exe" -m airsim %*
exit /b %errorlevel%

:app
"%~dp0python\python.exe" -m airsim app "%~dp0games"
if %errorlevel% neq 0 pause
exit /b

:packed
echo Unpack the whole zip first: right-click it, and choose "Extract All".
echo Snachala raspakuyte ves' arkhiv: pravaya knopka myshi, "Izvlech' vse".
pause
exit /b 1
