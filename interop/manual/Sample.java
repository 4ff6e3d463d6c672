import dev.pintail.*;
import dev.pintail.engine.*;
import dev.pintail.model.*;
import dev.pintail.scan.*;
import dev.pintail.transaction.*;
import java.io.*;
import java.sql.*;
import java.time.*;
import java.util.*;
import org.apache.arrow.memory.*;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.*;

/** Surrounds the Java samples of one page, with the things that they take for given. */
final class Sample {
  static final BufferAllocator allocator = new RootAllocator();
  static ArrowReader arrowReader;

  public static void main(String[] args) throws Exception {
    if (new File("counts.arrows").exists()) {
      arrowReader = new ArrowStreamReader(new FileInputStream("counts.arrows"), allocator);
    }
    // The page's samples go here.
    System.exit(0);
  }

  static void use(VectorSchemaRoot batch) {
    System.out.print(batch.contentToTSVString());
  }
}
