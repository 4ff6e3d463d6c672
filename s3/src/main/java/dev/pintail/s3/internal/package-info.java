/** Requests to S3, through the AWS SDK. */
@NullMarked
package dev.pintail.s3.internal;

import org.jspecify.annotations.NullMarked;
