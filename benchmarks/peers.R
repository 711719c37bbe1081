# Usage: Rscript peers.R TASK INPUT ROWS COLUMNS OUTPUT. Writes the processor time, then the results, as doubles.
arguments <- commandArgs(trailingOnly = TRUE)
size <- as.integer(arguments[3:4])
x <- matrix(readBin(arguments[2], "double", prod(size)), size[1], byrow = TRUE)
set.seed(0)
processor_time <- function(work) sum(system.time(work)[c("user.self", "sys.self")])
if (arguments[1] == "fcm") {
  library(e1071)
  seconds <- processor_time(fits <- lapply(2:10, function(count) cmeans(x, count)))
  result <- unlist(lapply(fits, function(fit) t(fit$centers)))
} else {
  library(kohonen)
  grid <- somgrid(10, 10, "hexagonal")
  # The parallel batch mode is kohonen's fastest.
  seconds <- processor_time(fit <- som(x, grid, mode = "pbatch"))
  result <- c(t(grid$pts), t(getCodes(fit)))
}
writeBin(c(seconds, result), arguments[5])
