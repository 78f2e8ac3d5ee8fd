# The published procedure with glmnet: Rscript elastic_net.R DATA ROWS LIMIT
# DATA is float32, row by row: label, fold, columns. Where the grid would take over LIMIT seconds, only its middle
# alpha is run. Prints the storage used, then a line an alpha: CPU seconds, alpha, its one-standard-error lambda,
# and there the deviance, the intercept and the coefficients.
suppressMessages(library(glmnet))
arguments <- commandArgs(trailingOnly = TRUE)
numbers <- readBin(arguments[1], "double", file.size(arguments[1]) / 4, size = 4)
data <- matrix(numbers, as.integer(arguments[2]), byrow = TRUE)
y <- data[, 1]
weights <- ifelse(y == 1, 0.5 / mean(y), 0.5 / mean(1 - y))
cpu_seconds <- function(work) sum(system.time(work)[1:2])

storages <- list(dense = data[, -(1:2)], sparse = as(data[, -(1:2)], "CsparseMatrix"))
one_path <- function(x) {
  glmnet(x, y, "binomial", weights, lambda = 1) # R loads its methods on first use
  cpu_seconds(glmnet(x, y, "binomial", weights, alpha = 0.5))
}
storage <- names(which.min(sapply(storages, one_path)))
cat(storage, "\n")

tune <- function(alpha) {
  seconds <- cpu_seconds(
    fit <- cv.glmnet(storages[[storage]], y, weights, foldid = data[, 2], family = "binomial", alpha = alpha)
  )
  chosen <- c(fit$lambda.1se, fit$cvm[fit$index["1se", ]], as.vector(coef(fit)))
  cat(format(c(seconds, alpha, chosen), digits = 15), "\n")
  seconds
}
if (21 * tune(0.5) < as.numeric(arguments[3])) for (step in c(0:9, 11:20)) tune(step / 20)
