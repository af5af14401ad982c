//go:build unix

// Command peak runs another and prints its peak resident memory in bytes. A child
// inherits its parent's peak, so the large benchmark process cannot measure this itself.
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
	if err := command.Run(); command.ProcessState == nil {
		panic(err)
	}
	peak := command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	fmt.Println(peak)
}
