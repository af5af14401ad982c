//go:build js && wasm

// Command web is the part of the browser page that runs as WebAssembly, in a Worker.
// It only carries values between JavaScript and the package inspect.
//
// To assemble the page, run: go run ./web/build -o assay.html
package main

import (
	"context"
	"io"
	"syscall/js"

	"github.com/assay/assay/web/inspect"
)

func main() {
	js.Global().Set("assayCheck", js.FuncOf(check))
	select {} // the function must outlive main
}

// check takes a Job and returns an Outcome, as page/types.d.ts describes them.
func check(_ js.Value, args []js.Value) any {
	job := args[0]
	request := inspect.Request{
		Signature:    givenOf(job.Get("signature")),
		SignerKey:    givenOf(job.Get("signerKey")),
		RegistryKey:  givenOf(job.Get("registryKey")),
		ExpectedHash: job.Get("expectedHash").String(),
		Printed:      givenOf(job.Get("printed")),
		OnFile:       func(index int) { job.Call("onFile", index) },
	}
	files := job.Get("files")
	for i := range files.Length() {
		file := files.Index(i)
		request.Files = append(request.Files, inspect.File{
			Name:     file.Get("name").String(),
			InFolder: file.Get("inFolder").Bool(),
			Size:     int64(file.Get("size").Float()),
			Open:     func() io.ReaderAt { return &fileReader{file: file} },
		})
	}

	report, err := inspect.Check(context.Background(), request)
	if err != nil {
		return map[string]any{"problem": err.Message, "field": string(err.Field)}
	}
	var repaired []any
	for _, file := range report.Repaired {
		content := js.Global().Get("Uint8Array").New(len(file.Content))
		js.CopyBytesToJS(content, file.Content)
		repaired = append(repaired, map[string]any{"index": file.Index, "name": file.Name, "content": content})
	}
	return map[string]any{
		"fragment": report.Fragment,
		"document": report.Document,
		"repaired": repaired,
		"wanted":   string(report.Wanted),
	}
}

func givenOf(value js.Value) inspect.Given {
	return inspect.Given{Content: bytesOf(value.Get("content")), FileName: value.Get("fileName").String()}
}

func bytesOf(array js.Value) []byte {
	data := make([]byte, array.Length())
	js.CopyBytesToGo(data, array)
	return data
}
