//go:build unix

// Command peak runs another command, and prints that one's peak resident memory in bytes.
// The benchmark cannot measure this itself, because a child inherits its large parent's peak.
package main

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"syscall"
)

func main() {
	command := exec.Command(os.Args[1], os.Args[2:]...)
	command.Stdin = os.Stdin
	err := command.Run()
	if command.ProcessState == nil { // it did not start; any exit code is fine
		panic(err)
	}
	peak := command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS != "darwin" {
		peak *= 1024 // other systems count in KiB
	}
	fmt.Println(peak)
}
