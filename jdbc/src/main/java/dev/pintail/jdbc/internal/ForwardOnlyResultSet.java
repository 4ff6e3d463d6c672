package dev.pintail.jdbc.internal;

import java.io.InputStream;
import java.net.URL;
import java.sql.NClob;
import java.sql.Ref;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.SQLXML;
import org.jspecify.annotations.Nullable;

/** The fixed traits of a cursor that only moves forward, and the types that no column has. */
abstract class ForwardOnlyResultSet extends ReadOnlyResultSet {
  private int fetchSize;

  @Override
  public int getType() {
    return TYPE_FORWARD_ONLY;
  }

  @Override
  public int getHoldability() {
    return HOLD_CURSORS_OVER_COMMIT;
  }

  @Override
  public int getFetchDirection() {
    return FETCH_FORWARD;
  }

  @Override
  public int getFetchSize() {
    return fetchSize;
  }

  @Override
  public @Nullable SQLWarning getWarnings() {
    return null;
  }

  @Override
  public void clearWarnings() {}

  @Override
  public boolean isWrapperFor(Class<?> type) {
    return type.isInstance(this);
  }

  @Override
  public <T> T unwrap(Class<T> type) throws SQLException {
    return Facade.unwrap(this, type);
  }

  @Override
  public void setFetchSize(int hint) throws SQLException {
    PintailStatement.requireNotNegative("fetch size", hint);
    fetchSize = hint;
  }

  @Override
  public void setFetchDirection(int direction) throws SQLException {
    if (direction != FETCH_FORWARD) {
      throw SqlErrors.unsupported("fetching backwards");
    }
  }

  @Deprecated
  @Override
  public InputStream getUnicodeStream(int column) throws SQLException {
    throw SqlErrors.unsupported("ResultSet.getUnicodeStream");
  }

  @Deprecated
  @Override
  public InputStream getUnicodeStream(String label) throws SQLException {
    throw SqlErrors.unsupported("ResultSet.getUnicodeStream");
  }

  @Override
  public String getCursorName() throws SQLException {
    throw SqlErrors.unsupported("ResultSet.getCursorName");
  }

  @Override
  public boolean isBeforeFirst() throws SQLException {
    throw SqlErrors.unsupported("ResultSet.isBeforeFirst");
  }

  @Override
  public boolean isLast() throws SQLException {
    throw SqlErrors.unsupported("ResultSet.isLast");
  }

  @Override
  public void beforeFirst() throws SQLException {
    throw SqlErrors.unsupported("ResultSet.beforeFirst");
  }

  @Override
  public void afterLast() throws SQLException {
    throw SqlErrors.unsupported("ResultSet.afterLast");
  }

  @Override
  public boolean first() throws SQLException {
    throw SqlErrors.unsupported("ResultSet.first");
  }

  @Override
  public boolean last() throws SQLException {
    throw SqlErrors.unsupported("ResultSet.last");
  }

  @Override
  public boolean absolute(int rows) throws SQLException {
    throw SqlErrors.unsupported("ResultSet.absolute");
  }

  @Override
  public boolean relative(int rows) throws SQLException {
    throw SqlErrors.unsupported("ResultSet.relative");
  }

  @Override
  public boolean previous() throws SQLException {
    throw SqlErrors.unsupported("ResultSet.previous");
  }

  @Override
  public Ref getRef(int column) throws SQLException {
    throw SqlErrors.unsupported("ResultSet.getRef");
  }

  @Override
  public Ref getRef(String label) throws SQLException {
    throw SqlErrors.unsupported("ResultSet.getRef");
  }

  @Override
  public URL getURL(int column) throws SQLException {
    throw SqlErrors.unsupported("ResultSet.getURL");
  }

  @Override
  public URL getURL(String label) throws SQLException {
    throw SqlErrors.unsupported("ResultSet.getURL");
  }

  @Override
  public RowId getRowId(int column) throws SQLException {
    throw SqlErrors.unsupported("ResultSet.getRowId");
  }

  @Override
  public RowId getRowId(String label) throws SQLException {
    throw SqlErrors.unsupported("ResultSet.getRowId");
  }

  @Override
  public NClob getNClob(int column) throws SQLException {
    throw SqlErrors.unsupported("ResultSet.getNClob");
  }

  @Override
  public NClob getNClob(String label) throws SQLException {
    throw SqlErrors.unsupported("ResultSet.getNClob");
  }

  @Override
  public SQLXML getSQLXML(int column) throws SQLException {
    throw SqlErrors.unsupported("ResultSet.getSQLXML");
  }

  @Override
  public SQLXML getSQLXML(String label) throws SQLException {
    throw SqlErrors.unsupported("ResultSet.getSQLXML");
  }
}
