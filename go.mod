module geak

go 1.26
