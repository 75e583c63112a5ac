<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="shop.CartTest">
  <testcase classname="shop.CartTest" name="smallTotal" time="0.25"/>
  <testcase classname="shop.CartTest" name="lightParcel" time="0.5">
    <failure message="expected:&lt;3&gt; but was:&lt;4&gt;"
      >java.lang.AssertionError: expected:&lt;3&gt; but was:&lt;4&gt;
	at shop.CartTest.lightParcel(CartTest.java:15)</failure>
  </testcase>
  <testcase classname="shop.InvoiceTest$WhenNew" name="exists()" time="0"><skipped/></testcase>
</testsuite>
