/** Amazon S3 and compatible stores, for paths that start with {@code s3://}. */
@NullMarked
package dev.pintail.s3;

import org.jspecify.annotations.NullMarked;
