module geak

go 1.26

require github.com/rivo/uniseg v0.4.7 // indirect
