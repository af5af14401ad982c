#!/bin/sh
# Makes the other files here from source.md, with the programs that authors and editors use.
# They were made with pandoc 2.17, LibreOffice 7.4 and Poppler 22.12.
set -eu
cd "$(dirname "$0")"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
office() { soffice "-env:UserInstallation=file://$scratch/profile" --headless --convert-to "$1" --outdir "$scratch" "$2"; }

pandoc source.md -o pandoc.docx
pandoc source.md --mathml -o pandoc.html
office docx pandoc.docx
mv "$scratch/pandoc.docx" libreoffice.docx

# LaTeX and PDF have no tracked changes, so they are accepted first.
pandoc pandoc.docx --track-changes=accept -o pandoc.tex
# A PDF's text does not show what is struck through, so that is taken out too.
pandoc pandoc.docx --track-changes=accept -t markdown --wrap=none | sed 's/~~.*~~//' | pandoc -o "$scratch/paper.docx"
office pdf "$scratch/paper.docx"
pdftotext "$scratch/paper.pdf" pdftotext.txt
pdftotext -layout "$scratch/paper.pdf" pdftotext-layout.txt
