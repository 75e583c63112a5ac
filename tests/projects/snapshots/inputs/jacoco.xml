<?xml version="1.0" encoding="UTF-8"?>
<report name="shop">
  <package name="shop">
    <sourcefile name="Cart.java">
      <line nr="5" mi="0" ci="3" mb="1" cb="1"/>
      <line nr="6" mi="4" ci="0" mb="0" cb="0"/>
      <line nr="8" mi="0" ci="2" mb="0" cb="0"/>
      <line nr="12" mi="0" ci="3" mb="1" cb="1"/>
      <line nr="13" mi="2" ci="0" mb="0" cb="0"/>
      <line nr="15" mi="2" ci="5" mb="1" cb="1"/>
      <line nr="19" mi="4" ci="0" mb="0" cb="0"/>
      <line nr="20" mi="9" ci="0" mb="2" cb="0"/>
      <line nr="24" mi="0" ci="2" mb="0" cb="0"/>
    </sourcefile>
  </package>
</report>
