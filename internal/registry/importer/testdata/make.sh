#!/bin/sh
# Has LibreOffice save graduates.fods as the workbook that the tests read.
set -eu
cd "$(dirname "$0")"
profile=$(mktemp -d)
trap 'rm -rf "$profile"' EXIT
soffice "-env:UserInstallation=file://$profile" --headless --convert-to xlsx graduates.fods
